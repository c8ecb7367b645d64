<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="land" tilewidth="16" tileheight="16" spacing="1" tilecount="80" columns="16">
 <image source="land.png" width="271" height="84"/>
 <tile id="48">
  <animation>
   <frame tileid="48" duration="300"/>
   <frame tileid="49" duration="300"/>
   <frame tileid="50" duration="300"/>
   <frame tileid="51" duration="300"/>
  </animation>
 </tile>
 <tile id="52">
  <animation>
   <frame tileid="52" duration="340"/>
   <frame tileid="53" duration="340"/>
   <frame tileid="54" duration="340"/>
   <frame tileid="55" duration="340"/>
  </animation>
 </tile>
 <tile id="56">
  <animation>
   <frame tileid="56" duration="380"/>
   <frame tileid="57" duration="380"/>
   <frame tileid="58" duration="380"/>
   <frame tileid="59" duration="380"/>
  </animation>
 </tile>
 <tile id="61">
  <animation>
   <frame tileid="61" duration="120"/>
   <frame tileid="62" duration="120"/>
   <frame tileid="63" duration="120"/>
  </animation>
 </tile>
 <tile id="68">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="69">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="73">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
</tileset>
